"""Tables, charts and figures as files, and those that a project keeps."""
