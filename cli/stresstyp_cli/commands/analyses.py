from stresstyp_cli.options import answers
from stresstyp_db.questions.analyses import analyses

command = answers(analyses)
