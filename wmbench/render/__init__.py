"""Pictures of a scene: plain ones here, and lit rooms, hands, splats and USD in the sub-packages."""
