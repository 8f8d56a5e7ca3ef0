<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/gltf+json"><comment>glTF model</comment><glob pattern="*.gltf"/></mime-type>
  <mime-type type="model/gltf-binary"><comment>glTF model</comment><glob pattern="*.glb"/><glob pattern="*.vrm"/></mime-type>
  <mime-type type="model/obj"><comment>OBJ model</comment><glob pattern="*.obj"/></mime-type>
  <mime-type type="model/stl"><comment>STL model</comment><glob pattern="*.stl"/></mime-type>
  <mime-type type="model/3mf"><comment>3MF model</comment><glob pattern="*.3mf"/></mime-type>
  <mime-type type="model/x-ply"><comment>PLY model</comment><glob pattern="*.ply"/></mime-type>
</mime-info>
