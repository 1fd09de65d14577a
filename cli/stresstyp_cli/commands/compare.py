from stresstyp_cli.options import answers
from stresstyp_db.questions.compare import compare

command = answers(compare)
