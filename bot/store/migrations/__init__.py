"""The schema’s history: modules named `mNNN_subject`, each with a `migrate(db)`, run in order."""
