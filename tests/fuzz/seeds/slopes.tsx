<tileset tilewidth="8" tileheight="8" objectalignment="center" tilerendersize="grid" fillmode="preserve-aspect-fit">
 <tileoffset x="1" y="2"/>
 <tile id="0" type="slope"><objectgroup><object x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object></objectgroup></tile>
 <tile id="1"><image width="16" height="4"/><objectgroup><object x="1" y="1" width="6" height="3" rotation="15"/></objectgroup></tile>
</tileset>
