"""Looking after items: editing, hiding, citizens' uploads and the staff inbox."""
