from nertz.cli import main

main()
