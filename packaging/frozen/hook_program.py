from pitfall.hook import main

main()
