from clintime.cli.main import run

run()
