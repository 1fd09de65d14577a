from stresstyp_cli.options import answers
from stresstyp_db.questions.traps import traps

command = answers(traps)
