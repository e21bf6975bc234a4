"""An item's files: pictures, recordings and documents, their copies for the web, their likeness."""
