from stresstyp_cli.options import answers
from stresstyp_db.questions.evolve import evolve

command = answers(evolve)
