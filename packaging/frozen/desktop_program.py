from pitfall.ui import main
from unbundling import restore_environment

restore_environment()
main()
