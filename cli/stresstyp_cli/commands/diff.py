from stresstyp_cli.options import answers
from stresstyp_db.questions.diff import diff

command = answers(diff)
