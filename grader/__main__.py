"""`python -m grader` is `grade`, for where pip's scripts are not on the path."""

from grader._cli.main import main

if __name__ == "__main__":
    main()
