"""From meanings to a judgement: is each link true, and do the chains make a derivation?"""
