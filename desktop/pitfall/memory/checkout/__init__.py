"""What a working tree holds that bears on its lessons: manifests, scripts and shared files."""
