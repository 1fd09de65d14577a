from stresstyp_cli.options import answers
from stresstyp_db.questions.identify import identify

command = answers(identify)
