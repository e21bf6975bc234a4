from citystories.cli import main

main()
