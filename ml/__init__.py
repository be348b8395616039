"""Neural models. Importing the package loads neither torch nor Flair."""
