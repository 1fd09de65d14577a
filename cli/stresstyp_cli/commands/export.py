from stresstyp_cli.options import reports
from stresstyp_db.writing.export import export

command = reports(export)
