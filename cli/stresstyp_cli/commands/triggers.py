from stresstyp_cli.options import answers
from stresstyp_db.questions.triggers import triggers

command = answers(triggers)
