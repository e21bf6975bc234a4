"""A small hierarchy, in each of the forms that it can be given."""

OUTLINE = """Building
    Church; A place of worship
        Chapel
        Cathedral
    Mill
    Castle
Landscape
    Lake
    Glacier
Vehicle
    Train
    Boat
Religion
    = Church
    Procession"""

TABLE = """name,parent,description
Building,,
Church,Building; Religion,A place of worship
Mill,Building,
Religion,,
"""

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:b a skos:Concept ; skos:prefLabel "Building"@en, "Gebäude"@de ; skos:narrower :c, :m ;
   skos:broader <http://example.org/elsewhere/thing> .
:c a skos:Concept ; skos:prefLabel "Church"@en-GB, "Kirche"@de-CH ; skos:broader :r, :b ;
   skos:definition "A place of worship"@en .
:m a skos:Concept ; skos:prefLabel "Mill"@en .
:r a skos:Concept ; skos:prefLabel "Religion" .
"""

RDF = """<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns="http://www.w3.org/2004/02/skos/core#" xml:lang="en">
  <Concept rdf:about="#b"><prefLabel>Building</prefLabel>
    <narrower><Concept rdf:about="#m"><prefLabel>Mill</prefLabel></Concept></narrower></Concept>
  <rdf:Description rdf:about="#c"><prefLabel>Church</prefLabel>
    <definition>A place of worship</definition>
    <broader rdf:resource="#b"/><broader rdf:resource="#r"/></rdf:Description>
  <Concept rdf:about="#r"><prefLabel>Religion</prefLabel></Concept>
</rdf:RDF>
"""

ATTRIBUTES = """name,Does it have wheels?,Does it float?,Driven by,notes
Tram,yes,no,motor,since 1894
Cart,yes,no,muscle,
Steamer,no,yes,motor,
Rowing boat,no,yes,muscle,
Sledge,no,no,muscle,
Toboggan,no,no,muscle,
"""


def prior_for(game, *favoured):
    """A model that is all but sure of these keys."""
    return {key: 0.99 if key in favoured else 0.001 for key in game.options}
