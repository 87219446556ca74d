// In place of a profile, for someone who is not a player yet.

import { byId, field } from "../draw/dom.js";
import { drawPictures } from "../draw/pictures.js";
import { facts } from "../facts.js";
import { goBy, recallPlayer } from "../net/api.js";
import { errand, leaveFor } from "../site/errand.js";
import { listenToQuickPlay } from "../site/going.js";

drawPictures();
listenToQuickPlay(() => field("name").value);
byId("become").addEventListener("submit", (submit) => {
  submit.preventDefault();
  errand("problem", async () => {
    await recallPlayer();
    const { player } = await goBy(facts.me, field("name").value);
    await leaveFor(`/p/${player}`);
  });
});
