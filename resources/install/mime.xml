<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-headway-session">
    <comment>Headway session</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="headway"/>
    <glob pattern="*.headway"/>
    <!-- An SQLite file whose application_id is HDWY. The priority puts it before plain SQLite. -->
    <magic priority="70">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="HDWY"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
