<?xml version="1.0" encoding="UTF-8"?>
<article headline="“It’s ours,” says Wałęsa">
<p>• The café in 北 Street cost €2m.</p>
<teaser><![CDATA[<b>Café</b> reopens]]></teaser>
</article>
