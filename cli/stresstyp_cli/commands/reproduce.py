from stresstyp_cli.options import answers
from stresstyp_cli.progress import watching
from stresstyp_db.writing.reproduction import reproduce

command = answers(reproduce, watching(reproduce))
