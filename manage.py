#!/usr/bin/env python
from citystories.cli import main

if __name__ == "__main__":
    main()
