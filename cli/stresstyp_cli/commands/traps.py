from stresstyp_cli.options import answers
from stresstyp_db.writing.traps import traps

command = answers(traps)
