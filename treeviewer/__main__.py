from treeviewer.cli.main import run

run()
