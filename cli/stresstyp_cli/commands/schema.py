from stresstyp_cli.options import answers
from stresstyp_db.questions.sql import schema

command = answers(schema)
