// A page of words and pictures.

import { drawPictures } from "../draw/pictures.js";

drawPictures();
