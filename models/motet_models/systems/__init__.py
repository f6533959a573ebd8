"""The engines that translate, behind one protocol."""
