"""From the files, folders and addresses that users give to documents."""
