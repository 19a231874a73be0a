"""What users gave us: precious, and so migrated, never rebuilt."""
