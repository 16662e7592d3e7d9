"""Makes a profile of partners: from models that it questions, and from games that were played."""
