"""A task's shapes and its bodies' poses, from which a robot is drawn without a renderer."""
