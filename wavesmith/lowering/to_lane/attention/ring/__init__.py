"""Warp-specialized, persistent attention: producer waves fill LDS with Q, K and V, and warpgroup MMAs read it."""
