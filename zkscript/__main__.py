from zkscript.cli import main

main(prog_name="zkscript")
