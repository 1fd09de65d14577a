from stresstyp_cli.options import answers
from stresstyp_db.writing.build import build

command = answers(build)
