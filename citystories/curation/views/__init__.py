"""Pages: curating, the inbox, and giving."""
