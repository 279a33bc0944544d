from pitfall.ui import main

main()
