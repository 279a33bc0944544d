from pitfall.cli import main

main()
