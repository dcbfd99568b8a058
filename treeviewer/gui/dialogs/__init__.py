"""The dialogs: opening, annotating, exporting, labelling and help."""
