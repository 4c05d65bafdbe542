"""Reading files, column roles and examples."""
