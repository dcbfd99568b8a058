<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-conll">
    <comment>Dependency treebank</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.conllu"/>
    <glob pattern="*.conllup"/>
    <glob pattern="*.conll"/>
    <glob pattern="*.conllx"/>
    <glob pattern="*.conll09"/>
    <glob pattern="*.cupt"/>
  </mime-type>
  <mime-type type="application/x-treeviewer">
    <comment>treeviewer project</comment>
    <sub-class-of type="application/json"/>
    <icon name="treeviewer"/>
    <glob pattern="*.treeviewer"/>
  </mime-type>
</mime-info>
