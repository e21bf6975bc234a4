"""Entity linking: catalogue text joined to DBpedia and to places."""
