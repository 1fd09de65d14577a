from stresstyp_cli.options import answers
from stresstyp_db.writing.merge import merge

command = answers(merge)
