<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-dh-map">
    <comment>DigitalHeaven map</comment>
    <sub-class-of type="text/plain"/>
    <icon name="dh"/>
    <glob pattern="*.dh-map"/>
  </mime-type>
</mime-info>
