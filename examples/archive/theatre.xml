<?xml version="1.0" encoding="windows-1252"?>
<article headline="Molière’s return">
<p>It&#146;s a matin&eacute;e &ndash; at &euro;9.</p>
</article>
