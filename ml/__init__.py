"""Neural models. Importing the package loads neither torch nor Flair."""

import os

# Torch's threads otherwise spin while they wait for each other, and crawl on cores that they
# share with the web server. It reads this once, when it is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
