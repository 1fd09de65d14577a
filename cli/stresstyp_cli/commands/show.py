from stresstyp_cli.options import answers
from stresstyp_db.questions.show import show

command = answers(show)
